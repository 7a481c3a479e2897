import { Component, input } from '@angular/core';

@Component({
  selector: 'app-button',
  template: `
    <button data-t="button" [attr.aria-label]="label()">{{ label() }}</button>
  `,
})
export class Button {
  label = input('');
}
