<script setup>
import Button from './ui/Button.vue';
defineProps(['u']);
</script>

<template>
	<section
		data-t="profile"
	>
		😀 <h2 data-t="title">Profile</h2><Button u="save" label="Save" /><Button u="cancel" label="Cancel" />
	</section>
	<input aria-label="A second root">
</template>
