// Shows the frame that a figure's sliders stand at. Notebooks run this too, once for each output.
for (const figure of document.querySelectorAll(".gk-figure:not([data-live])")) {
  figure.dataset.live = "";
  let { drawn, sliders, yours } = JSON.parse(figure.querySelector("script").textContent);
  const inputs = [...figure.querySelectorAll("input")];
  const panels = figure.querySelector(".gk-panels");

  const draw = () => {
    let frame = 0;
    inputs.forEach((input, at) => {
      const words = sliders[at].values[input.value];
      input.nextElementSibling.textContent = words;
      input.setAttribute("aria-valuetext", words);
      frame = frame * sliders[at].values.length + Number(input.value);
    });
    panels.innerHTML = drawn.frames[frame].map((at) => drawn.pieces[at]).join("");
    panels.querySelectorAll(".yours").forEach((panel, at) => {
      panel.innerHTML = yours.drawn?.pieces[yours.drawn.frames[frame][at]] ?? "";
    });
    figure.querySelector(".gk-yours").textContent = yours.note;
  };

  figure.addEventListener("input", draw);
  figure.addEventListener("yours", (event) => {
    yours = event.detail;
    draw();
  });
  draw();
}
