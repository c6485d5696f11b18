// The arithmetic of model.py and the sentences of advice.py; a test holds them equal.
(() => {
  const root = document.currentScript.parentElement;
  const model = JSON.parse(root.dataset.model);
  const selects = [...root.querySelectorAll("select")];
  const percent = (share) => `${(100 * share).toFixed(0)}%`;

  // A posture holds the index of each variable's level, or -1 where it was not seen.
  function probabilities(posture) {
    const logits = model.intercepts.map((logit, group) => {
      model.variables.forEach((levels, v) =>
        levels.forEach((level, l) => {
          logit += level.weights[group] * (posture[v] < 0 ? level.mean : Number(posture[v] === l));
        }),
      );
      return logit / model.temperature;
    });
    const odds = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
    const total = odds.reduce((sum, each) => sum + each);
    return odds.map((each) => each / total);
  }

  function advice(posture, top, share) {
    const shareWith = (v, l) => probabilities(posture.map((old, at) => (at === v ? l : old)))[top];
    const group = model.groups[top];
    const reasons = [];
    let change = model.noChange;
    let lowest = share - model.minDrop;
    model.variables.forEach((levels, v) => {
      if (posture[v] < 0) return;
      reasons.push({ words: levels[posture[v]].words, effect: share - shareWith(v, -1) });
      levels.forEach((level, l) => {
        if (!level.change || shareWith(v, l) >= lowest) return;
        lowest = shareWith(v, l);
        change =
          `Where instead ${level.change}, ${group} throws are ${percent(lowest)} of scores, ` +
          `not ${percent(share)}. ${model.association}`;
      });
    });
    if (!reasons.length) return [model.nothingSeen];
    const behind = reasons
      .filter(({ effect }) => effect > model.minDrop)
      .sort((a, b) => b.effect - a.effect)
      .slice(0, model.shownReasons)
      .map(({ words, effect }) => `“${words}” (+${(100 * effect).toFixed(0)})`)
      .join(", ");
    return [
      behind
        ? `What speaks for a ${group} throw, in percentage points: ${behind}.`
        : `No factor here favours a ${group} throw.`,
      change,
    ];
  }

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children); // Strings are added as text, never as markup.
    return made;
  }

  function update() {
    const posture = selects.map((select) => select.selectedIndex - 1);
    const shares = probabilities(posture);
    const order = [...shares.keys()].sort((a, b) => shares[b] - shares[a]);
    const rows = order.map((group) => {
      const bar = element("progress");
      bar.value = shares[group];
      return element("div", element("b", model.groups[group]), bar, element("span", percent(shares[group])));
    });
    root.querySelector(".ranking").replaceChildren(element("p", "If Tori scores from here"), ...rows);
    const lines = advice(posture, order[0], shares[order[0]]);
    root.querySelector(".advice").replaceChildren(...lines.map((line) => element("p", line)));
  }

  root.addEventListener("change", update);
  window.addEventListener("pageshow", update); // A browser restores the choices on going back.
  update();
})();
