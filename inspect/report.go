package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A groupKey is what makes two findings the same.
type groupKey struct {
	what   string
	made   stack
	blamed [3]stack
	leaked int // how many of the blamed
}

type group struct {
	what   string
	count  int
	detail func() string // is called only for the groups that are shown
}

// groups counts findings by key. The zero value is empty.
type groups struct {
	byKey map[groupKey]*group
	list  []*group
	total int
}

func (g *groups) add(key groupKey, detail func() string) {
	if g.byKey[key] == nil {
		if g.byKey == nil {
			g.byKey = map[groupKey]*group{}
		}
		g.byKey[key] = &group{what: key.what, detail: detail}
		g.list = append(g.list, g.byKey[key])
	}
	g.byKey[key].count++
	g.total++
}

// write prints the largest groups in format, which takes a group's count, name and
// detail, until they have filled the given number of lines.
func (g *groups) write(out *strings.Builder, lines int, format string) {
	slices.SortStableFunc(g.list, func(a, b *group) int { return cmp.Compare(b.count, a.count) })
	left := g.total
	for i, group := range g.list {
		text := fmt.Sprintf(format, group.count, group.what, group.detail())
		if lines -= strings.Count(text, "\n"); lines < 0 && i > 0 {
			fmt.Fprintf(out, "… and %d more, in %d smaller groups\n", left, len(g.list)-i)
			return
		}
		out.WriteString(text)
		left -= group.count
	}
}

// report describes what went wrong under a check, in fewer than 200 lines.
func (s *scope) report(leaks []*record) string {
	var out strings.Builder
	if s.written.total > 0 {
		out.WriteString("swiftrt: freed memory was written to, through a pointer from Get or a slice that was kept too long\n")
		s.written.write(&out, 45, "\n%d × %s\n%s")
	}
	if len(leaks) > 0 {
		if out.Len() > 0 {
			out.WriteString("\n")
		}
		d := diagnose(leaks, s.isQuiet)
		fmt.Fprintf(&out, "swiftrt: %d leaked\n", len(leaks))
		if d.incomplete {
			out.WriteString("other goroutines were running, so the slices, maps and interfaces in these objects were not searched for cycles; run the test alone\n")
		}
		d.unreleased.write(&out, 80, "\n%d × %s\n%s")
		d.cycles.write(&out, 40, "\n%d × cycle %s\n%s")
		if d.kept.total > 0 {
			out.WriteString("\nkept alive by the above:\n")
			d.kept.write(&out, 15, "  %d × %s, made at %s\n")
		}
		out.WriteString("\nIf an object is meant to live on, as in a plain global, a channel or a sync.Map, pass it to inspect.Keep.\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}
