import { render } from "preact";
import { App } from "./app.js";
import type { PageData } from "./data.js";

const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
render(<App data={data} />, document.body.appendChild(document.createElement("div")));
document.getElementById("plain")?.remove();
