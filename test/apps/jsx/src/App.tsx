import { Button } from './ui/Button';
import { Card } from './ui/Card';
import { Profile } from './Profile';

const FRUIT: string[] = ['apple', 'pear', 'plum'];

function Row({ name }: { name: string }) {
  return <li data-t="row" className="row"><Button u="remove" label={name} /></li>;
}

export function App() {
  return (
    <main data-t="main">
      <Profile u="profile" />
      <Card u="card">
        <p data-t="held">Held by the card</p>
        <Button u="in-card" label="Held" />
      </Card>
      <ul   data-t="list"
        >
        {FRUIT.map((name) => <Row key={name} u="row" name={name} />)}
      </ul>
      {FRUIT.length < 9 && <>
        <svg data-t="icon" width="10" height="10"><path data-t="stroke" d="M0 0h9" /></svg>
      </>}
    </main>
  );
}
