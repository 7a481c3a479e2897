import { render } from 'solid-js/web';
import { App } from './App';

render(() => <App u="app" />, document.getElementById('root'));
