"use strict";const e=require("./core.js");function t(e){return`${e.filter(Boolean).join(`

`)}
`}function n(e,t){return[e,e.map(()=>`---`),...t].map(e=>`| ${e.join(` | `)} |`).join(`
`)}function r(t){return t.map(t=>`${t.startsWith(` `)?`  `:``}- ${e.un(t.trim())}`).join(`
`)}Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return n}}),Object.defineProperty(exports,"r",{enumerable:!0,get:function(){return t}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return r}});