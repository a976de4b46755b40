// Wine 8 fails a connection on which keep-alive was set before it opened, as Pi's HTTP client does. Windows does not.
require("node:net").Socket.prototype.setKeepAlive = function setKeepAlive() {
  return this;
};
