// Small SVGs, each 100 by 100, for what published files seldom show by itself.
const stops = '<stop stop-color="#f40"/><stop offset=".6" stop-color="#fd0" stop-opacity=".5"/><stop offset="1" stop-color="#04f"/>';
const square = (more) => `<rect x="15" y="15" width="70" height="60" ${more}/>`;
const green = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAADUlEQVR4nGNgaGAAIgADhwEBNuNewQAAAABJRU5ErkJggg==";
const inner = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10" viewBox="0 0 10 10"><circle cx="5" cy="5" r="6" fill="teal"/></svg>')}`;
const hardAlpha = '<feColorMatrix in="SourceAlpha" values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 127 0" result="hard"/>';
const filter = (steps) => `<filter id="f" x="0" y="0" width="100" height="100" filterUnits="userSpaceOnUse" color-interpolation-filters="sRGB">${steps}</filter>`;

export const CASES = {
  "mirrored, skewed and nested transforms": `<g id="a" transform="matrix(-1 .2 .3 .9 80 0)"><g transform="rotate(20 50 50)"><path d="M20 20h40v10H30v40H20z"/><circle cx="60" cy="60" r="9" fill="none" stroke="red" stroke-width="5" transform="scale(1 .7)"/></g></g>`,
  "a skewed gradient that repeats": `<linearGradient id="g" x1=".2" x2=".5" gradientTransform="skewX(30)" spreadMethod="repeat">${stops}</linearGradient>${square('fill="url(#g)"')}`,
  "a gradient with sharp edges at its ends": `<linearGradient id="g" x1=".3" x2=".7"><stop/><stop stop-color="red"/><stop offset="1" stop-color="gold"/><stop offset="1" stop-color="blue"/></linearGradient>${square('fill="url(#g)"')}`,
  "an oval gradient with a focus that reflects": `<radialGradient id="g" r=".3" fx=".6" fr=".05" gradientTransform="rotate(20) scale(1 .6)" spreadMethod="reflect">${stops}</radialGradient>${square('fill="url(#g)"')}`,
  "an oval gradient on a dashed stroke": `<radialGradient id="g" r=".8">${stops}</radialGradient>${square('fill="gold" stroke="url(#g)" stroke-width="12" stroke-dasharray="20 7" paint-order="stroke"')}`,
  "a turned pattern": `<pattern id="p" width="20" height="20" x="3" patternUnits="userSpaceOnUse" patternTransform="rotate(30)"><circle cx="10" cy="10" r="7" fill="teal"/></pattern><path d="M5 5h90v90H5zM30 30h40v40H30z" fill-rule="evenodd" fill="url(#p)"/>`,
  "a picture as a fill, as Figma writes it": `<pattern id="p" width="1" height="1" patternContentUnits="objectBoundingBox"><use href="#i" transform="scale(.5 1)"/></pattern><defs><image id="i" width="2" height="1" href="${green}"/></defs>${square('rx="20" fill="url(#p)"')}`,
  "an SVG within an SVG": `<image x="10" y="20" width="70" height="70" href="${inner}"/>`,
  "a clip of several shapes within a clip": `<clipPath id="b"><rect y="30" width="100" height="70"/></clipPath><clipPath id="c" clip-path="url(#b)" transform="translate(5)"><circle cx="30" cy="40" r="25"/><circle cx="60" cy="50" r="25"/></clipPath><g transform="rotate(10)" clip-path="url(#c)">${square('fill="teal"')}</g>`,
  "a mask with an area, on a blurred shape": `<linearGradient id="g"><stop stop-color="#fff"/><stop offset="1"/></linearGradient><mask id="m" x=".1" width=".7"><rect width="100" height="100" fill="url(#g)"/></mask>${square('fill="teal" mask="url(#m)" style="filter:blur(2px)" opacity=".8"')}`,
  "an isolated blend": `${square('fill="gold"')}<g style="isolation:isolate"><circle cx="40" cy="60" r="25" fill="cyan"/><circle cx="65" cy="60" r="25" fill="magenta" style="mix-blend-mode:multiply"/></g>`,
  "shadows outside and inside, as Figma writes them": `${filter(`<feFlood flood-opacity="0" result="none"/>${hardAlpha}<feOffset dy="8"/><feGaussianBlur stdDeviation="3"/><feComposite in2="hard" operator="out"/><feColorMatrix values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 .6 0 0 0 .5 0"/><feBlend in2="none" result="under"/><feBlend in="SourceGraphic" in2="under" result="shape"/>${hardAlpha}<feOffset dx="6"/><feGaussianBlur stdDeviation="2"/><feComposite in2="hard" operator="arithmetic" k2="-1" k3="1"/><feColorMatrix values="0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 0 .7 0"/><feBlend in2="shape"/>`)}<g filter="url(#f)">${square('rx="12" fill="gold" fill-opacity=".6"')}</g>`,
  "a shadow, as Inkscape writes it": `${filter('<feFlood flood-color="navy" flood-opacity=".6"/><feComposite in2="SourceGraphic" operator="in"/><feGaussianBlur stdDeviation="2"/><feOffset dx="6" dy="9" result="o"/><feComposite in="SourceGraphic" in2="o"/>')}${square('fill="gold" filter="url(#f)"')}`,
  "an uneven blur": `${filter('<feGaussianBlur stdDeviation="6 1"/>')}${square('fill="teal" filter="url(#f)"')}`,
  "the colour filters of CSS": ["grayscale(.7)", "sepia(1) hue-rotate(90deg)", "invert(1)", "contrast(.5) brightness(1.4) opacity(.6)", "saturate(2)"].map((steps, row) => `<rect y="${row * 20}" width="100" height="20" fill="#c64" style="filter:${steps}"/>`).join(""),
  "a filter that is not there": square('fill="teal" filter="url(#gone)"'),
  "variables and newer colours": `<style>svg{--main:var(--other)}.a{--other:teal;stroke:oklch(60% .1 30)}svg{--other:teal}</style>${square('class="a" fill="var(--main)" stroke-width="var(--none, 9)"')}<circle cx="50" cy="50" r="15" style="fill:#f00;fill:color(display-p3 .8 .6 .3)"/>`,
  "text that stays text": `<g font-family="Own" font-size="14"><text x="5" y="20">Left <tspan fill="red" font-size="20">big</tspan></text><text x="50" y="40" text-anchor="middle"><tspan x="50">One {{a}}</tspan><tspan x="50" dy="1.2em">and two</tspan></text><text transform="translate(95 85) rotate(15)" text-anchor="end">Turned</text></g>`,
  "text that becomes outlines": `<path id="p" d="M10 55L90 25" fill="none"/><g font-family="Arimo" font-size="18"><text><textPath href="#p">On a path</textPath></text><text x="10 30 50 70" y="80" fill="none" stroke="teal">Wide</text></g>`,
};
