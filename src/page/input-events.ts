/** Every event through which a page could notice a pick or our interface. */
export const INPUT_EVENTS = (
  'pointerdown pointerup pointermove pointerover pointerout pointerenter pointerleave pointercancel ' +
  'mousedown mouseup mousemove mouseover mouseout mouseenter mouseleave click dblclick auxclick contextmenu ' +
  'touchstart touchmove touchend wheel dragstart selectstart keydown keypress keyup focus blur focusin focusout ' +
  'beforeinput input change submit compositionstart compositionupdate compositionend paste copy cut'
).split(' ');
