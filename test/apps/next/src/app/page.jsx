import { App } from '../App';
import { Button } from '../ui/Button';
import { Slot } from './Slot';

export default async function Page() {
  return (
    <>
      <App u="app" title={await Promise.resolve('App')} />
      <Slot u="slot"><Button u="slotted" label="Slotted" /></Slot>
    </>
  );
}
