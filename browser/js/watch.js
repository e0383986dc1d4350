// Runs in the page's own world, before its scripts. It traces timers, requests and changes
// back to what caused them, so that fovea can wait for an action's work and for nothing else.
(() => {
  const KEY = Symbol.for('fovea');
  // A popup's first document inherits the window of the blank one before it.
  if (window[KEY]) return window[KEY].observe(document);

  const LONGEST_TIMER = 1000;
  const DEEPEST_TIMERS = 4;
  const LONGEST_LOOP = 1500;
  const SLOWEST_ANIMATED_INTERVAL = 250;
  const LONGEST_ANIMATION = 2000;
  const LONGEST_REQUEST = 10000;
  const LONGEST_LOAD_REQUEST = 5000;
  const LONGEST_REPLY = 500;
  const SCROLL_REST = 40;
  const FRAME = 20;

  // Pages and their fake clocks replace these later.
  const { Map, Set, WeakMap, WeakRef, Proxy, Error, Reflect, URL } = window;
  const { userActivation } = navigator;
  const now = performance.now.bind(performance);
  const microtask = queueMicrotask.bind(window);
  const currentEvent = Object.getOwnPropertyDescriptor(window, 'event').get;
  const nativeThen = Promise.prototype.then;
  const then = (promise, ...handlers) => Reflect.apply(nativeThen, promise, handlers);

  // A chain is all that follows from one input event. The rest belongs to the background,
  // where work counts from the first time that its call site or address was seen.
  const newChain = () => ({ born: now(), firstSeen: new Map() });
  const background = { chain: newChain(), timers: 0, loopEnd: null };
  const pending = new Set();
  let lastInput = null;
  let running = null;

  // Listeners on a request or a port run in the order added, so ours cannot come first.
  const workOn = new WeakMap();
  const eventTarget = () => Reflect.apply(currentEvent, window, [])?.target;
  const cause = () => running ?? workOn.get(eventTarget()) ?? (lastInput?.event.eventPhase ? lastInput : background);

  // resume makes work the cause of the current callback and of the promise jobs that follow it.
  function resume(work) {
    const turn = (running = { ...work });
    let hops = 32;
    const expire = () => {
      if (running !== turn) return;
      if (hops--) microtask(expire);
      else running = null;
    };
    microtask(expire);
  }

  // begin records work, and has fovea wait for it for up to patience milliseconds.
  function begin(site, patience, { timer = false, repeats = false, due = 0 } = {}) {
    const from = cause();
    const { chain, timers, loopEnd } = from;
    const started = now();
    if (chain.firstSeen.size > 2000) chain.firstSeen.clear();
    const earlier = chain.firstSeen.get(site);
    if (!earlier) chain.firstSeen.set(site, { started, from });
    const first = earlier?.started ?? started;
    const inBackground = chain === background.chain;
    const work = { chain, born: inBackground ? first : chain.born, timers: timers + (due > 0), loopEnd };
    if (repeats || (timer && earlier && (earlier.from !== from || started - first > FRAME))) {
      work.loopEnd ??= inBackground ? 0 : first + LONGEST_LOOP;
    }
    const worthWaiting = work.loopEnd === null ? work.timers <= DEEPEST_TIMERS : started + due <= work.loopEnd;
    work.until = repeats ? work.loopEnd : started + patience;
    if (worthWaiting && patience > 0) pending.add(work);
    return work;
  }

  function wrap(owner, name, call) {
    const native = owner?.[name];
    if (typeof native === 'function') owner[name] = new Proxy(native, { apply: call });
  }

  // DevTools reports the stack of each request, but not whether it is a beacon or comes from a timer
  // that no input set. So those run through these functions, whose names Go looks for.
  const foveaAside = (callback, self, args) => Reflect.apply(callback, self, args);
  const foveaBeacon = (callback, self, args) => Reflect.apply(callback, self, args);

  // The stack's lines are the message, this function, the wrapper and the page's caller.
  const callSite = () => String(new Error().stack).split('\n', 4)[3] ?? '';

  function wrapScheduler(start, cancels, scheduled, describe) {
    wrap(window, start, (native, self, [callback, ...rest]) => {
      if (typeof callback !== 'function') return Reflect.apply(native, self, [callback, ...rest]);
      const { patience, isAside, ...kind } = describe(rest[0]);
      const work = begin(`${callSite()} ${kind.due}`, patience, { timer: true, ...kind });
      const id = Reflect.apply(native, self, [function (...args) {
        if (!kind.repeats) {
          scheduled.delete(id);
          pending.delete(work);
        }
        resume(work);
        return (isAside ? foveaAside : Reflect.apply)(callback, this, args);
      }, ...rest]);
      scheduled.set(id, work);
      return id;
    });
    wrap(window, cancels, (native, self, args) => {
      pending.delete(scheduled.get(args[0]));
      scheduled.delete(args[0]);
      return Reflect.apply(native, self, args);
    });
  }
  const timeouts = new Map(); // Timeouts and intervals share their ids.
  wrapScheduler('setTimeout', 'clearTimeout', timeouts, (delay) => {
    const due = +delay > 16 ? +delay : 0;
    return { due, patience: due <= LONGEST_TIMER ? due + LONGEST_TIMER : 0, isAside: !userActivation.isActive };
  });
  wrapScheduler('setInterval', 'clearInterval', timeouts, (period) =>
    ({ due: 0, repeats: true, patience: +period > SLOWEST_ANIMATED_INTERVAL ? 0 : LONGEST_LOOP, isAside: !userActivation.isActive }));
  for (const name of ['AnimationFrame', 'IdleCallback']) {
    wrapScheduler(`request${name}`, `cancel${name}`, new Map(), () => ({ due: 0, patience: 200 }));
  }

  function follow(promise, work, onValue) {
    const end = () => {
      pending.delete(work);
      resume(work);
    };
    return then(promise, (value) => {
      end();
      onValue?.(value);
      return value;
    }, (error) => {
      end();
      throw error;
    });
  }

  function beginRequest(address, awaited = true) {
    const url = URL.parse?.(address, document.baseURI);
    const patience = cause().chain === background.chain ? LONGEST_LOAD_REQUEST : LONGEST_REQUEST;
    return begin(url ? url.origin + url.pathname : '', awaited ? patience : 0);
  }

  // A request is over with its headers, unless the page goes on to read the body.
  const requestOf = new WeakMap();
  wrap(window, 'fetch', (native, self, args) => {
    const isBeacon = args.some((given) => given?.keepalive || given?.mode === 'no-cors');
    const work = beginRequest(String(args[0]?.url ?? args[0]), args[1]?.mode !== 'no-cors');
    return follow((isBeacon ? foveaBeacon : Reflect.apply)(native, self, args), work, (response) => requestOf.set(response, work));
  });
  for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    wrap(Response.prototype, name, (native, response, args) => {
      const request = requestOf.get(response);
      const work = request ? { ...request } : begin('body', LONGEST_REPLY);
      if (work.loopEnd === null) pending.add(work);
      return follow(Reflect.apply(native, response, args), work);
    });
  }
  wrap(ReadableStreamDefaultReader.prototype, 'read', (native, reader, args) =>
    follow(Reflect.apply(native, reader, args), begin('stream', LONGEST_REPLY, { timer: true })));

  const addressOf = new WeakMap();
  wrap(XMLHttpRequest.prototype, 'open', (native, request, args) => {
    addressOf.set(request, String(args[1]));
    return Reflect.apply(native, request, args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (native, request, args) => {
    const work = beginRequest(addressOf.get(request));
    workOn.set(request, work);
    request.addEventListener('loadend', () => pending.delete(work), { once: true });
    return Reflect.apply(native, request, args);
  });

  // A message to a socket or a worker is waited for until the page has reacted to an answer.
  const questions = new Set();
  for (const [type, name] of [[window.WebSocket, 'send'], [window.Worker, 'postMessage']]) {
    wrap(type?.prototype, name, (native, channel, args) => {
      if (cause().chain !== background.chain) {
        const question = { channel, work: begin(name, LONGEST_REPLY), answered: false };
        questions.add(question);
        channel.addEventListener('message', () => (question.answered = true), { once: true });
      }
      return Reflect.apply(native, channel, args);
    });
  }

  // Frameworks such as React yield by posting to a channel of their own.
  const otherPort = new WeakMap();
  window.MessageChannel = new Proxy(MessageChannel, {
    construct(native, args, target) {
      const channel = Reflect.construct(native, args, target);
      otherPort.set(channel.port1, channel.port2).set(channel.port2, channel.port1);
      return channel;
    },
  });
  wrap(MessagePort.prototype, 'postMessage', (native, port, args) => {
    const receiver = otherPort.get(port);
    if (receiver?.onmessage) {
      const work = begin('port', LONGEST_REPLY, { timer: true });
      workOn.set(receiver, work);
      receiver.addEventListener('message', () => pending.delete(work), { once: true });
    }
    return Reflect.apply(native, port, args);
  });

  // The print preview stops the page, and cannot be answered through DevTools.
  wrap(window, 'print', () => {});

  // since is when the action began. All that a new document does counts as the action's work.
  let since = 0;
  let revision = 0;
  let lastChange = -Infinity;
  let lastShift = -Infinity;
  let lastAmbientChange = -Infinity;
  let scrolls = 0;
  let markedScroll = [];
  let scrollingUntil = 0;
  const pastOf = new WeakMap();

  // isAmbient reports whether a change has nothing to do with the action. One that nothing
  // explains is ambient if its node had changed twice with no input between, as a ticker does.
  function isAmbient(past) {
    const { chain, loopEnd } = cause();
    if (loopEnd !== null && loopEnd < now()) return true;
    if (chain !== background.chain) return chain.born < since;
    if (past.input === lastInput) past.restlessSince ??= now();
    past.input = lastInput;
    return past.restlessSince < since;
  }

  function noteChange(node) {
    const past = pastOf.get(node) ?? {};
    pastOf.set(node, past);
    past.ambient = isAmbient(past);
    if (past.ambient) {
      lastAmbientChange = now();
      return false;
    }
    revision++;
    lastChange = now();
    for (const { channel, work, answered } of questions) {
      if (answered || channel === eventTarget()) pending.delete(work);
    }
    return true;
  }

  const mutations = new MutationObserver((records) => {
    for (const node of new Set(records.map((r) => r.target))) if (noteChange(node)) lastShift = now();
  });
  const roots = new Set();
  function observe(root) {
    roots.add(new WeakRef(root));
    mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of ['input', 'toggle', 'invalid', 'select']) {
      root.addEventListener(type, (event) => noteChange(event.target), true);
    }
    root.addEventListener('focusin', ({ target }) => {
      if (target.isContentEditable || target.matches?.('input,textarea,select')) noteChange(target);
    }, true);
    root.addEventListener('scroll', (event) => {
      scrolls++;
      if (noteChange(event.target)) scrollingUntil = now() + SCROLL_REST;
    }, { capture: true, passive: true });
    root.addEventListener('scrollend', () => (scrollingUntil = 0), { capture: true, passive: true });
  }
  wrap(Element.prototype, 'attachShadow', (native, host, args) => {
    const root = Reflect.apply(native, host, args);
    observe(root);
    return root;
  });
  observe(document);

  for (const type of ['pointerover', 'pointerout', 'pointermove', 'pointerdown', 'pointerup', 'mouseover',
    'mouseout', 'mousemove', 'mousedown', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu', 'wheel',
    'touchstart', 'touchend', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change', 'submit',
    'focus', 'blur', 'focusin', 'focusout', 'dragstart', 'dragend', 'drop', 'popstate', 'hashchange']) {
    window.addEventListener(type, (event) => {
      // Events that a script fires belong to whatever ran the script.
      if (running || lastInput?.event.eventPhase) return;
      lastInput = { event, chain: newChain(), timers: 0, loopEnd: null };
    }, { capture: true, passive: true });
  }

  // A fading colour tells nothing that its end does not, so it is skipped rather than awaited.
  const COSMETIC = /color$|shadow$|^outline|^fill$|^stroke$/;

  function animations() {
    const all = [];
    for (const reference of roots) {
      const root = reference.deref();
      if (root) all.push(...root.getAnimations());
      else roots.delete(reference);
    }
    return all.filter((animation) => animation.playState === 'running');
  }

  function isAwaited(animation) {
    const { target } = animation.effect;
    const remaining = animation.effect.getComputedTiming().endTime - animation.currentTime;
    const isOlder = animation.startTime !== null && animation.startTime < since - FRAME;
    // An element that a ticker keeps setting in motion, such as a progress bar, never comes to rest.
    const isDriven = pastOf.get(target)?.ambient || pastOf.get(target?.parentNode)?.ambient;
    if (!(remaining <= LONGEST_ANIMATION) || isOlder || isDriven) return false;
    if (!COSMETIC.test(animation.transitionProperty ?? '')) return now() < Math.max(since, lastChange) + LONGEST_ANIMATION + FRAME;
    animation.finish();
    return false;
  }

  // mark is called just before each action.
  function mark() {
    since = now();
    markedScroll = [scrollX, scrollY];
    scrollingUntil = 0;
    pending.clear();
    questions.clear();
  }

  // probe tells how far the page is with the action.
  function probe() {
    for (const work of pending) {
      if (work.born < since || work.until < now()) pending.delete(work);
    }
    const moving = animations();
    const animating = moving.filter(isAwaited).length > 0;
    // Laying out now keeps the next frame from counting as a change after the picture.
    document.documentElement?.getBoundingClientRect();
    return {
      busy: animating || pending.size > 0 || scrollingUntil > now() || document.readyState === 'loading',
      reacted: animating || lastChange >= since,
      shifted: lastShift >= since || scrollX !== markedScroll[0] || scrollY !== markedScroll[1],
      restless: moving.length > 0 || lastAmbientChange >= since - LONGEST_LOOP,
      animating, revision, scrolls,
      scale: visualViewport?.scale ?? 1,
    };
  }

  Object.defineProperty(window, KEY, { value: { mark, probe, observe } });
})();
