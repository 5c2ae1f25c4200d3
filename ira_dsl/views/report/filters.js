const form = document.querySelector("form.filters");
if (form) {
  const rows = [...document.querySelectorAll("details.row")];
  const texts = rows.map((row) => row.textContent.toLowerCase());
  const { words, verdict, model, shown } = form.elements;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const wanted = words.value.toLowerCase().split(/\s+/);
    rows.forEach((row, at) => {
      const fits = [verdict, model].every(({ name, value }) => !value || row.dataset[name] === value);
      row.hidden = !(fits && wanted.every((word) => texts[at].includes(word)));
    });
    shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  });
}
