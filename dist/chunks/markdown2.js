"use strict";const e=require("./js-yaml.esm.min.js"),t=require("./core.js"),n=require("./data.js"),r=`Do this: $ARGUMENTS
`,i=/^([ \t]*)(["']?([\w-]+)["']?[ \t]*:)/,a=/^[\p{L}\p{M}\p{N} \t_.:/@+()[\]"'-]*/u,o=/^\s*(?:[|>][+-]?\s*)?$/,s=/(\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}))|\\[a-zA-Z]|([\p{L}\p{M}\p{N}]+)|`/gu,c=/^(?:\d|true|false|null)$/;function l(e,n,l){let[u,d]=function(e){if(!e.trimStart().startsWith(`---`))return[``,e];let t=e.indexOf(`
---`,e.indexOf(`---`)),n=(t<0?0:e.indexOf(`
`,t+1)+1)||e.length;return[e.slice(0,n),e.slice(n)]}(e),f=function(){let e=new Map,n=(n,r,i)=>r?`\\n`:n==="`"?`@`:!i||c.test(i)?n:t.no(e,i,()=>function(e,t){return/^\d+$/.test(e)?`1${t}`:/^[a-z]+$/i.test(e)?`zz${String(t).replace(/\d/g,e=>`abcdefghij`.charAt(Number(e)))}`:`zz${t}`}(i,e.size));return e=>e.replace(s,n)}(),p=e=>{let t=a.exec(e.trim()===l?e.replaceAll(`#`,` `):e)?.[0].length;return e.slice(0,t)+f(e.slice(t))},m,h=!1;return u.split(`
`).map(e=>{let[,t,r=``,s]=i.exec(e)??[];if(m??=t,h&&=/^[ \t]/.test(e)&&!/:(?:\s|$)/.test(e)&&a.exec(e)?.[0].trimEnd()===e.trimEnd())return e;let c=s&&t===m&&n(s);if(!c)return f(e);let l=e.slice(`${t}${r}`.length);return h=c===`value`&&o.test(l),`${t}${r}${c===`value`?p(l):f(l)}`}).join(`
`)+(/\S/.test(d)?r:``)}function u(i,a){let o=t.Dt(i);if(!o||o.error)return l(i,a);let s=`---
${e.t(n.r(o.keys,a))}---
${o.hasBody?r:``}`;return n.t(i,i.includes(`\r
`)?s.replaceAll(`
`,`\r
`):s)}Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return u}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return l}});