// A playhead follows each player, a click on the roll seeks, and only one player sounds.
const players = [...document.querySelectorAll("section audio")];
for (const audio of players) {
  const roll = audio.closest("section").querySelector("svg");
  const head = roll.querySelector(".playhead");
  const span = Number(roll.dataset.span), seconds = Number(audio.dataset.seconds);
  const draw = () => {
    head.style.visibility = "visible";
    head.setAttribute("transform", `translate(${span * Math.min(1, audio.currentTime / seconds)})`);
    if (!audio.paused) requestAnimationFrame(draw);
  };
  audio.addEventListener("play", () => {
    players.filter(other => other !== audio).forEach(other => other.pause());
    draw();
  });
  roll.addEventListener("click", event => {
    const box = roll.getBoundingClientRect();
    const fromEnd = (box.right - event.clientX) / box.width * roll.viewBox.baseVal.width;
    audio.currentTime = Math.max(0, 1 - fromEnd / span) * seconds;
    audio.play();
  });
}
