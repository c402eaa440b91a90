package inspect

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/swiftrt/swiftrt/internal/layout"
)

const cycleColour = "#d62728"

// DOT returns the graph in the language of Graphviz. Strong references are solid,
// weak ones dashed and unowned ones dotted. Cycles are red and thick.
func (g *Graph) DOT() string {
	var out strings.Builder
	out.WriteString("digraph objects {\n  rankdir=LR;\n  node [shape=box, style=rounded, fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=11];\n")
	mark := map[bool]string{true: `, color="` + cycleColour + `", penwidth=2`}
	for i, n := range g.nodes {
		fmt.Fprintf(&out, "  n%d [label=\"%s\"%s];\n", i, escapeDOT(n.label), mark[g.isOnCycle(i)])
	}
	styles := map[layout.Kind]string{layout.Strong: "solid", layout.Weak: "dashed", layout.Unowned: "dotted"}
	for h := range g.hops {
		fmt.Fprintf(&out, "  n%d -> n%d [label=\"%s\", style=%s%s];\n", h.from, h.to, escapeDOT(h.label()), styles[h.kind], mark[g.inCycle(h.from, h.edge)])
	}
	return out.String() + "}\n"
}

// Mermaid returns the graph as a Mermaid flowchart. Strong references are solid.
// Weak ones are dotted, and unowned ones end in a circle too. Cycles are thick,
// and their objects red.
func (g *Graph) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n  classDef cycle stroke:" + cycleColour + ",stroke-width:2px\n")
	mark := map[bool]string{true: ":::cycle"}
	for i, n := range g.nodes {
		fmt.Fprintf(&out, "  n%d(\"%s\")%s\n", i, escapeMermaid(n.label), mark[g.isOnCycle(i)])
	}
	arrows := map[layout.Kind]string{layout.Strong: "-->", layout.Weak: "-.->", layout.Unowned: "-.-o"}
	for h := range g.hops {
		arrow := arrows[h.kind]
		if g.inCycle(h.from, h.edge) {
			arrow = "==>"
		}
		if text := h.label(); text != "" {
			arrow += `|"` + escapeMermaid(text) + `"|`
		}
		fmt.Fprintf(&out, "  n%d %s n%d\n", h.from, arrow, h.to)
	}
	return out.String()
}

func (g *Graph) hops(yield func(hop) bool) {
	for from := range g.nodes {
		for i := range g.nodes[from].edges {
			if !yield(hop{from, &g.nodes[from].edges[i]}) {
				return
			}
		}
	}
}

func (g *Graph) isOnCycle(n int) bool {
	for i := range g.nodes[n].edges {
		if g.inCycle(n, &g.nodes[n].edges[i]) {
			return true
		}
	}
	return false
}

func (e *edge) label() string {
	prefix := map[layout.Kind]string{layout.Weak: "weak ", layout.Unowned: "unowned "}[e.kind]
	return strings.TrimSpace(prefix + strings.TrimPrefix(e.path, "."))
}

// printable replaces what cannot be shown, and cuts text that is too long for a
// picture, or for the parser of Graphviz.
func printable(text string) string {
	const limit = 500
	runes := []rune(text)
	if len(runes) > limit {
		runes = append(runes[:limit], '…')
	}
	for i, r := range runes {
		if r != '\n' && !unicode.IsGraphic(r) {
			runes[i] = unicode.ReplacementChar
		}
	}
	return string(runes)
}

// oneLine is printable for a name, which may not break its line either.
func oneLine(name string) string { return strings.ReplaceAll(printable(name), "\n", `\n`) }

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "&", "&amp;")

func escapeDOT(text string) string { return dotEscaper.Replace(printable(text)) }

// escapeMermaid writes most punctuation as entity codes, since Mermaid reads
// labels as Markdown and HTML. It also takes the word "direction" before a space
// for a statement, even in quotes.
func escapeMermaid(text string) string {
	var out strings.Builder
	for _, r := range printable(text) {
		switch {
		case r == '\n':
			out.WriteString("<br/>")
		case unicode.IsLetter(r), unicode.IsDigit(r), r == ',', r == '=', r == ' ' && !strings.HasSuffix(out.String(), "direction"):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
