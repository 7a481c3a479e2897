<script setup>
defineProps(['label']);
</script>

<template>
  <button data-t="button" v-bind="{ type: 'button', 'aria-label': label }">{{ label }}</button>
</template>
