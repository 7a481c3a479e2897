import { Button } from './ui/Button';

export const Profile = () => (
	<section
		data-t="profile"
	>
		😀 <h2 data-t="title">Profile</h2><Button u="save" label="Save" /><Button u="cancel" label="Cancel" />
	</section>
);
