import { DEFAULT_HOTKEY, matchesHotkey } from '../../overlay/hotkey.ts';
import { adoptStyles, draw } from '../mount.tsx';
import { Session } from './session.ts';
import styles from './viewer.css';
import { Viewer } from './viewer.tsx';

const session = new Session(() => {
  const { view } = session;
  if (view) draw(<Viewer session={session} view={view} />);
  else if (view === null)
    draw(
      <main>
        <div class="blank">
          <h1>This artifact has been removed</h1>
          <p>It will show here again if one is saved under the same id.</p>
        </div>
      </main>,
    );
});
adoptStyles(styles);

// The picker is in the frame, which hears no key while the focus is out here.
addEventListener('keydown', (event) => {
  if (!matchesHotkey(event, DEFAULT_HOTKEY)) return;
  event.preventDefault();
  session.frame.pick();
});
