// Users' text reaches the page through text nodes only.
(() => {
  "use strict";
  const PAGE_ROWS = 100; // the table grows by this many as it is scrolled
  const AREA = { color: "#12606f", fillColor: "#2a9db0" };
  const POINT = { color: "#9c3a12", fillColor: "#ee7439" };
  const AREA_KINDS = ["continent", "region", "country", "admin1", "admin2"];

  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("data").textContent);
  const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
  const regions = new Intl.DisplayNames("en", { type: "region" });
  const collator = new Intl.Collator("en");
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const counted = (count, noun) => `${numbers.format(count)} ${count === 1 ? noun : noun + "s"}`;
  const unit = data.unit.toLowerCase().slice(0, -1);

  function element(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  }

  const entries = data.entries.map(({ place, ...tally }) => {
    const country = /^[A-Z]{2}$/.test(place.country) ? regions.of(place.country) : place.country;
    const names = [place.name, place.admin2, place.admin1, country, place.country];
    return { ...place, ...tally, country, search: fold(names.join(" ")) };
  });
  const columns = [
    { key: "name", title: "Place" },
    { key: "kind", title: "Kind" },
    { key: "admin1", title: "Province" },
    { key: "country", title: "Country" },
    { key: "total", title: data.unit, isNumber: true },
  ];
  if (unit === "mention") columns.push({ key: "documents", title: "Documents", isNumber: true });

  let shown = [];
  let selected = null;
  let order = { column: columns[4], sign: -1 };

  // The map

  // The outlines are spherical. A ring that crosses longitude 180 is cut in two there.
  function flatten(polygon) {
    const jumps = (ring) => ring.filter((p, i) => i && Math.abs(p[0] - ring[i - 1][0]) > 180).length;
    const crossings = polygon.map(jumps);
    if (!crossings[0]) return [polygon];
    if (crossings[0] % 2) {
      const coast = polygon.at(-1).slice(0, -1); // it runs round the South Pole
      const cut = coast.findIndex((p, i) => Math.abs(p[0] - coast.at(i - 1)[0]) > 180);
      const open = [...coast.slice(cut), ...coast.slice(0, cut)];
      return [[[...open, [open.at(-1)[0], -90], [open[0][0], -90]]]];
    }
    const half = (side) => polygon.map((ring) => ring.filter(([lon]) => lon * side > 0));
    return [half(1), half(-1)].map((rings) => rings.filter((ring) => ring.length > 2));
  }

  function outlines() {
    const world = JSON.parse(byId("world").textContent);
    const coordinates = topojson.feature(world, world.objects.countries).features
      .flatMap(({ geometry: g }) => (g.type === "Polygon" ? [g.coordinates] : g.coordinates))
      .flatMap(flatten);
    const style = { color: "#b3bfc2", weight: 0.7, fillColor: "#fbfaf6", fillOpacity: 1 };
    const options = { style, interactive: false, renderer: L.canvas({ pane: "tilePane" }) };
    return L.geoJSON(coordinates.map((polygon) => ({ type: "Polygon", coordinates: polygon })), options);
  }

  const map = L.map("map", {
    crs: L.CRS.EPSG4326, renderer: L.canvas({ tolerance: 3 }), minZoom: 0, maxZoom: 11, zoomSnap: 0.25,
    maxBounds: [[-135, -270], [135, 270]],
  });
  map.attributionControl.setPrefix("Leaflet | Outlines: Natural Earth | Places: GeoNames, CC BY 4.0");
  const circles = L.featureGroup().addTo(map);
  const ring = L.circleMarker([0, 0], { color: "#111", weight: 2.5, fill: false, interactive: false });
  const tooltip = L.tooltip({ direction: "top" });
  circles.on("click", ({ propagatedFrom }) => select(propagatedFrom.options.entry));
  circles.on("mouseout", () => tooltip.remove());
  circles.on("mouseover", ({ propagatedFrom: circle }) => {
    const { name, total } = circle.options.entry;
    const label = element("span", {}, `${name}: ${counted(total, unit)}`);
    tooltip.setLatLng(circle.getLatLng()).setContent(label).addTo(map);
  });

  function drawCircles() {
    // The largest go first, so that the small ones lie on top and can be clicked.
    const placed = shown.filter((entry) => "lat" in entry).sort((a, b) => b.total - a.total);
    const scale = 24 / Math.sqrt(Math.max(placed[0]?.total ?? 0, 16));
    circles.clearLayers();
    for (const entry of placed) {
      entry.radius = Math.max(2.5, scale * Math.sqrt(entry.total));
      const colors = AREA_KINDS.includes(entry.kind) ? AREA : POINT;
      const style = { ...colors, radius: entry.radius, weight: 0.8, fillOpacity: 0.55, entry };
      circles.addLayer(L.circleMarker([entry.lat, entry.lon], style));
    }
    drawRing();
  }

  function drawRing() {
    ring.remove();
    if (shown.includes(selected) && "lat" in selected) {
      ring.setLatLng([selected.lat, selected.lon]).setRadius(selected.radius + 2).addTo(map);
    }
  }

  function fitMap() {
    const points = shown.filter((entry) => "lat" in entry).map(({ lat, lon }) => [lat, lon]);
    const bounds = points.length ? points : [[-60, -180], [80, 180]];
    map.fitBounds(bounds, { padding: [30, 30], maxZoom: 5, animate: false });
  }

  function addLegend() {
    const key = ({ fillColor }, text) => [element("span", { style: `color: ${fillColor}` }, " ● "), text];
    const legend = L.control({ position: "bottomleft" });
    legend.onAdd = () => element("div", { className: "muted legend" },
      ...key(POINT, "town or feature"), ...key(AREA, "centre of an area"));
    legend.addTo(map);
  }

  // The evidence

  function quote({ text: [before, name, after], source, notes }) {
    const words = element("p", { dir: "auto" }, before, name && element("mark", {}, name), after);
    const origin = element("p", { className: "muted" }, [source, ...notes].filter(Boolean).join(" · "));
    return element("blockquote", {}, words, origin);
  }

  function select(entry) {
    selected = entry;
    const within = [entry.admin2, entry.admin1, entry.country].filter((name) => name && name !== entry.name);
    const facts = element("p", { className: "muted" }, counted(entry.total, unit));
    if ("lat" in entry) facts.append(` · ${entry.lat.toFixed(3)}, ${entry.lon.toFixed(3)}`);
    if (entry.uncertainty_km) facts.append(` ± ${numbers.format(entry.uncertainty_km)} km`);
    if (entry.geonameid) {
      const href = `https://www.geonames.org/${Number(entry.geonameid)}`;
      facts.append(" · ", element("a", { href, target: "_blank", rel: "noreferrer" }, "GeoNames"));
    }
    if (entry.quotes.length < entry.mentions) {
      facts.append(` · showing the first ${entry.quotes.length} of ${numbers.format(entry.mentions)}`);
    }
    byId("details").replaceChildren(
      element("h2", {}, entry.name), element("p", {}, within.join(", ")), facts, ...entry.quotes.map(quote));
    byId("details").scrollTop = 0;
    for (const row of byId("rows").rows) row.classList.toggle("selected", row.entry === entry);
    drawRing();
  }

  // The table

  function addRows() {
    const start = byId("rows").rows.length;
    for (const entry of shown.slice(start, start + PAGE_ROWS)) {
      const cells = columns.map(({ key, isNumber }) => isNumber
        ? element("td", { className: "number" }, numbers.format(entry[key]))
        : element("td", {}, entry[key] ?? ""));
      const onclick = () => {
        select(entry);
        if ("lat" in entry) map.panInside([entry.lat, entry.lon], { padding: [40, 40] });
      };
      const onkeydown = (event) => event.key === "Enter" && onclick();
      const className = entry === selected ? "selected" : "";
      byId("rows").append(element("tr", { entry, className, tabIndex: 0, onclick, onkeydown }, ...cells));
    }
  }

  function drawTable() {
    const { column: { key, isNumber }, sign } = order;
    const compare = isNumber ? (a, b) => a - b : (a, b) => collator.compare(a ?? "", b ?? "");
    shown.sort((a, b) => sign * compare(a[key], b[key]));
    byId("header").replaceChildren(...columns.map((column) => {
      const onclick = () => {
        order = { column, sign: column === order.column ? -sign : column.isNumber ? -1 : 1 };
        drawTable();
      };
      const ariaSort = column !== order.column ? "none" : sign > 0 ? "ascending" : "descending";
      const className = column.isNumber ? "number" : "";
      return element("th", { ariaSort, className }, element("button", { onclick }, column.title));
    }));
    byId("rows").replaceChildren();
    byId("scroller").scrollTop = 0;
    addRows();
  }

  function update() {
    const words = fold(byId("filter").value).split(/[\s,]+/);
    const kind = byId("kind").value;
    const withSuppliers = byId("suppliers").checked;
    for (const entry of entries) {
      entry.total = entry.count + (withSuppliers ? entry.suppliers : 0);
      entry.documents = withSuppliers ? entry.all_documents : entry.site_documents;
    }
    shown = entries.filter((entry) => (entry.total || !entry.suppliers)
      && (!kind || entry.kind === kind) && words.every((word) => entry.search.includes(word)));
    byId("shown").textContent = `${numbers.format(shown.length)} of ${counted(entries.length, "row")}`;
    drawTable();
    circles.clearLayers();
    fitMap();
    drawCircles();
  }

  function describeTotals() {
    const sum = (list, key) => list.reduce((total, entry) => total + entry[key], 0);
    const unresolved = entries.filter((entry) => !("lat" in entry));
    const suppliers = sum(entries, "suppliers");
    const isSummary = entries.some((entry) => entry.count + entry.suppliers !== entry.mentions);
    byId("supplier-switch").hidden = !suppliers;
    byId("totals").textContent = [
      !isSummary && counted(data.results, unit === "mention" ? "document" : unit),
      unit === "mention" && counted(sum(entries, "mentions"), unit),
      counted(entries.length - unresolved.length, "place"),
      unresolved.length && `${counted(sum(unresolved, "count"), unit)} without a place`,
      suppliers && `${numbers.format(suppliers)} in suppliers' addresses`,
    ].filter(Boolean).join(" · ");
  }

  const kinds = [...new Set(entries.map((entry) => entry.kind))].sort();
  byId("kind").append(...kinds.map((kind) => new Option(kind)));
  let typing;
  byId("filter").oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(update, 120);
  };
  byId("kind").onchange = byId("suppliers").onchange = update;
  byId("scroller").onscroll = ({ target }) => {
    if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) addRows();
  };
  describeTotals();
  update();
  outlines().addTo(map);
  addLegend();
  L.control.scale({ imperial: false, maxWidth: 160 }).addTo(map);
})();
