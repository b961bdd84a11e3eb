// A form ends in a new load of its page, which would start from the top.
const PLACE = "place";

/** Its action and what it acts on, so that no key press lands on a row that has moved up. */
function subjectOf(form) {
  const hidden = [...form.querySelectorAll("[type=hidden]:not([name=_token])")];
  return String(hidden.slice(0, 2).map(({ value }) => value));
}

document.addEventListener("submit", ({ target: form }) => {
  if (form.method !== "post") return;
  const place = {
    page: location.pathname + location.search,
    top: scrollY,
    subject: subjectOf(form),
    form: [...document.forms].indexOf(form),
    control: [...form.elements].indexOf(document.activeElement),
  };
  sessionStorage.setItem(PLACE, JSON.stringify(place));
});

function returnToPlace() {
  const place = JSON.parse(sessionStorage.getItem(PLACE));
  sessionStorage.removeItem(PLACE);
  if (place?.page !== location.pathname + location.search) return;
  // A refusal or a secret stands at the top, and must be read.
  if (document.querySelector("[role=alert], .flash .code-block")) return;

  if (place.top > 0) document.querySelector(".flash")?.classList.add("floats");
  scrollTo({ top: place.top });
  const form = document.forms[place.form];
  if (!form || subjectOf(form) !== place.subject) return;
  const control = form.elements[place.control];
  if (control?.matches("button, [role=switch]")) control.focus({ preventScroll: true });
}

returnToPlace();
