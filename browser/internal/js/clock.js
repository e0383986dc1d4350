// Starts each document's calendar at one moment, so that dates look the same in every run. It goes on
// from there, since jQuery's animations and many a debounce never end under a Date that stands still.
(/** @type {number} */ moment) => {
  const NativeDate = Date;
  const nativeNow = Date.now;
  const offset = moment - nativeNow();
  const now = () => nativeNow() + offset;
  NativeDate.now = now;
  window.Date = new Proxy(NativeDate, {
    construct: (native, args, target) => Reflect.construct(native, args.length ? args : [now()], target),
    apply: () => new NativeDate(now()).toString(),
  });
  NativeDate.prototype.constructor = Date;
}
