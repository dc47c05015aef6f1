(() => {
  const view = document.getElementById("view");
  const pen = view.getContext("2d");
  const held = new Set();
  const ship = { x: view.width / 8 + Math.random(), y: 300, vx: 0 };
  let lastTime = 0;

  addEventListener("keydown", (event) => held.add(event.code));
  document.onkeyup = (event) => held.delete(event.code);

  function frame(time) {
    const dt = lastTime ? (time - lastTime) / 1000 : 0;
    lastTime = time;
    if (held.has("ArrowRight")) ship.vx += 600 * dt;
    ship.vx *= Math.exp(-3 * dt);
    ship.x += ship.vx * dt;
    if (held.has("Space")) ship.y -= 120 * dt;
    pen.clearRect(0, 0, view.width, view.height);
    pen.fillRect(ship.x, ship.y, 20, 20);
    requestAnimationFrame(frame);
  }

  window.onload = () => requestAnimationFrame(frame);
})();
