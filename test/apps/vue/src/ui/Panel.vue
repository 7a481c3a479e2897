<template><div data-t="panel"><slot /></div></template>
