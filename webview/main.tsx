import { render } from 'preact';
import { App } from './app';
import { connect } from './host';
import './styles/theme.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/viewer.css';
import './styles/panes.css';

render(<App />, document.body);
connect();
