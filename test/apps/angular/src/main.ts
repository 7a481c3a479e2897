import { Component } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { Button } from './button';

@Component({ selector: 'app-root', imports: [Button], templateUrl: './page.html' })
export class Page {
  fruit = ['apple', 'pear', 'plum'];
}

bootstrapApplication(Page);
