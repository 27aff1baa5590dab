#!/usr/bin/env node
// Compiling the commands is a tenth of a short run, and Node.js can only cache what is loaded after it is told to.
import { enableCompileCache } from 'node:module';

enableCompileCache();
require('./commands.js');
