// fight.js is linted, and its types are not checked.
declare const fightView: { open: Function };
