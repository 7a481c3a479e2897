import { render } from 'preact';
import { App } from './App';

render(<App u="app" />, document.getElementById('root'));
