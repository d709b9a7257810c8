// Operates the HTML report like a user, and replaces the document's body with the observations for html_test.cpp.
"use strict";

(() => {
  /** @param {string} selector */
  const findElement = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
  const listCaseIds = () => [...document.querySelectorAll("tbody th")].map((cell) => cell.textContent);
  /** @param {string} text */
  const enterSearchText = (text) => {
    findElement("#search").value = text;
    findElement("#search").dispatchEvent(new Event("input", { bubbles: true }));
  };
  /** @type {Record<string, unknown>} */
  const observed = {
    heading: findElement("h1").textContent,
    firstCaseId: listCaseIds()[0],
    renderedRowCount: listCaseIds().length,
    matchCount: findElement("#match-count").textContent,
  };

  findElement("#scroller").scrollTop = 1e9;
  findElement("#scroller").dispatchEvent(new Event("scroll"));
  observed.lastCaseId = listCaseIds().at(-1);

  enterSearchText("KEYWORD");
  observed.filteredByText = listCaseIds();
  enterSearchText("");
  findElement("#differences").click();
  observed.filteredByDifference = listCaseIds();
  findElement("#differences").click();
  findElement("#status-skipped").click();
  observed.filteredByStatus = listCaseIds();
  findElement("#status-skipped").click();

  observed.cellText = findElement("button.mismatch").textContent;
  findElement("button.mismatch").click();
  observed.detailText = findElement("#detail").textContent;
  observed.injectedImageCount = document.querySelectorAll("img").length;
  document.body.textContent = `BEGIN${encodeURIComponent(JSON.stringify(observed))}END`;
})();
