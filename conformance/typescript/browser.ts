// `node browser.js CHROMIUM FOLDER HOST:PORT` uses the example's page, and leaves a screenshot in its folder.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { chromium } from "playwright-core";

const [executablePath, folder, scoreboard] = process.argv.slice(2) as [string, string, string];

const files = createServer((request, response) => {
  const { pathname } = new URL(request.url!, "http://localhost");
  readFile(folder + pathname).then(
    (body) => response.setHeader("content-type", pathname.endsWith(".js") ? "text/javascript" : "text/html").end(body),
    () => response.writeHead(404).end(),
  );
});
await once(files.listen(0, "127.0.0.1"), "listening");

const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ viewport: { width: 560, height: 360 } });
  const crashes: Error[] = [];
  page.on("pageerror", (error) => crashes.push(error));
  await page.goto(`http://127.0.0.1:${(files.address() as AddressInfo).port}/index.html?server=${scoreboard}`);

  const submit = async (name: string, score: number, status: string): Promise<void> => {
    await page.getByLabel("Name").fill(name);
    await page.getByLabel("Score").fill(`${score}`);
    await page.getByRole("button").click();
    await page.getByRole("status").getByText(status).waitFor();
  };
  await submit("Theo", 4294967295, "Your rank is 1.");
  await submit("喵".repeat(11), 1, "Request.Submit.name at byte");
  await submit("<b>喵</b> 🍓", 300, "Your rank is 2.");
  await page.getByRole("listitem").nth(1).waitFor();
  assert.deepEqual(await page.getByRole("listitem").allTextContents(), ["Theo: 4294967295", "<b>喵</b> 🍓: 300"]);
  assert.deepEqual(crashes, []);
  await page.screenshot({ path: `${folder}/screenshot.png` });
} finally {
  await browser.close();
  files.close();
}
