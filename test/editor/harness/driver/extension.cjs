const { connect } = require('node:net');
const { runInThisContext } = require('node:vm');
const vscode = require('vscode');
const { createMessageConnection } = require('vscode-languageserver/node');

exports.activate = () => {
  const socket = connect(process.env.TEXELSCOPE_DRIVER_SOCKET);
  const test = createMessageConnection(socket, socket);
  test.onRequest('evaluate', ({ source, argument }) => runInThisContext(`(${source})`)(vscode, argument));
  test.listen();
};
