// Students' feedback. `sheet.py` supplies the words, as data that is never read as markup.
// Nothing here depends on colour.

#let job = json("job.json")

#set document(title: "Feedback: " + job.subtitle)
#set text(
  size: 10pt,
  lang: "en",
  hyphenate: false,
  font: ("DejaVu Sans", "Noto Emoji", "Noto Sans Thai", "Noto Sans Devanagari"),
)
#set par(leading: 7pt, spacing: 11pt, linebreaks: "simple")
#set page(paper: job.paper, margin: 20mm)
#set heading(bookmarked: false)
#show heading.where(level: 1): set text(18pt, weight: "regular")
#show heading.where(level: 2): set text(11.5pt)
#show heading.where(level: 2): set block(above: 18pt, below: 10pt)

#let tag(label) = box(fill: black, inset: (x: 2.5pt), outset: (y: 2pt), text(
  label,
  size: 8pt,
  weight: "bold",
  fill: white,
))

#let section(part) = {
  heading(level: 2, part.heading)
  for (label, words) in part.lines { par(if label != "" { tag(label) + " " } + words) }
}

// Shows where each of two overlapping marks ends, even if a copier drops the shading.
#let closing(label) = text("]", weight: "bold") + text(label, size: 6.5pt, weight: "bold")

#let marked(run) = {
  for label in run.opening { tag(label) + sym.space.nobreak }
  let words = run.text
  if "shaded" in run.styles { words = highlight(words, fill: luma(222)) }
  if "underlined" in run.styles { words = underline(words, stroke: 1pt, offset: 3.5pt, evade: false) }
  if "dotted" in run.styles or "wavy" in run.styles {
    words = underline(words, stroke: (thickness: 1pt, dash: "dotted"), offset: 2pt, evade: false)
  }
  words
  for label in run.closing { closing(label) }
}

#let pinned(picture) = layout(room => {
  let width = calc.min(room.width, (room.height - 15mm) * picture.width / picture.height)
  let height = width * picture.height / picture.width
  block(stroke: 0.5pt + gray, breakable: false, {
    image(picture.file, width: width, height: height, alt: picture.description)
    for (label, x, y) in picture.pins {
      let (dx, dy) = (x * width, y * height)
      place(top + left, dx: dx - 3pt, dy: dy - 3pt, circle(radius: 3pt, fill: black, stroke: white))
      let (side, gap) = if x < 0.85 { (left, dx + 5pt) } else { (right, dx - width - 5pt) }
      place(top + side, dx: gap, dy: dy - 3pt, tag(label))
    }
  })
})

#let essay(sheet) = {
  if sheet.pictures != () or sheet.essay != () { heading(level: 2, "Your essay") }
  for picture in sheet.pictures { pinned(picture) }
  if sheet.pictures != () and sheet.essay != () { heading(level: 2, "Typed out") }
  if sheet.legend != () {
    par(text(8.5pt, {
      for (label, meaning) in sheet.legend [#tag(label) #meaning #h(6pt)]
      "Each ends at its ] sign."
    }))
  }
  set text(10.5pt)
  set par(leading: 11pt, spacing: 18pt)
  for runs in sheet.essay { par(runs.map(marked).join()) }
}

#for sheet in job.sheets {
  pagebreak(weak: true, to: if job.two_sided { "odd" })
  set page(footer: align(right, text(8pt)[#sheet.name · page #context counter(page).display()]))
  counter(page).update(1)
  heading(level: 1, sheet.name)
  par(job.subtitle)
  line(length: 100%, stroke: 0.75pt)
  for (name, score, description) in sheet.levels {
    par[#name: #text(score, size: 12pt, weight: "bold")#if description != "" [ – #description]]
  }
  for part in sheet.before { section(part) }
  essay(sheet)
  for part in sheet.after { section(part) }
}
