// The events that the browser sends as part of drawing a frame, or as a result of that frame's layout.

export const FRAME_EVENTS = [
  ...[
    'scroll',
    'scrollend',
    'scrollsnapchange',
    'resize',
    'close',
    'select',
    'blur',
    'focusout',
    'fullscreenchange',
    'pagereveal',
  ],
  ...[
    'animationstart',
    'animationend',
    'transitionrun',
    'transitionstart',
    'transitionend',
    'contentvisibilityautostatechange',
  ],
  ...['mouseover', 'mouseenter', 'mouseout', 'mouseleave', 'pointerover', 'pointerenter', 'pointerout', 'pointerleave'],
];
