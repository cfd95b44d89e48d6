// The scripts of this folder are joined into one module. Users' text goes only into textContent and onto a canvas.

for (const field of document.querySelectorAll(".run-number")) {
  field.addEventListener("input", () => {
    if (field.validity.valid && field.value !== "") {
      field.closest("p").nextElementSibling.querySelector("span").textContent = field.valueAsNumber;
    }
  });
}
