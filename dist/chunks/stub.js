"use strict";let e=require("node:events"),t=require("node:http"),n=require("node:stream/consumers");function r(e){return{contentType:`application/json`,body:JSON.stringify(e)}}function i(e){return{contentType:`text/event-stream`,body:e.map(e=>typeof e==`string`?`data: ${e}

`:`${`type`in e?`event: ${String(e.type)}
`:``}data: ${JSON.stringify(e)}

`).join(``)}}async function a(e){let t=await(0,n.json)(e).catch(t=>{if(!(t instanceof SyntaxError)&&e.complete)throw t});return{url:e.url??`/`,headers:e.headers,body:t}}async function o(n,r){let i=(0,t.createServer)((e,t)=>{a(e).then(r).then(e=>{t.writeHead(e?200:404,{"content-type":e?.contentType??`application/json`}),t.end(e?.body??`{}`)})});return await(0,e.once)(i.listen(n),`listening`),i}Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return r}}),Object.defineProperty(exports,"r",{enumerable:!0,get:function(){return o}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return i}});