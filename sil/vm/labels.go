package vm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/sil"
)

// SIL prints the same text for a dynamic call of move(to:) and of move(by:), if their
// types agree. Only the Swift source tells them apart.

var labelList = regexp.MustCompile(`\(((?:[^ ():]+:)*)\)`)

// argumentLabels returns the labels in a name such as "Point.move(to:_:)".
func argumentLabels(name string) []string {
	match := labelList.FindStringSubmatch(name)
	if match == nil {
		return nil
	}
	return strings.FieldsFunc(match[1], func(r rune) bool { return r == ':' })
}

var leadingLabel = regexp.MustCompile(`^\s*([\pL\pN_]+)\s*:`)

// writtenLabels returns the labels of the first list of arguments in Swift text.
func writtenLabels(text string) (labels []string) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ')' || c == ']' || c == '}':
			if depth--; depth <= 0 {
				return labels
			}
		case c == '(' || c == '[' || c == '{' || c == ',':
			if c != ',' {
				depth++
			}
			if match := leadingLabel.FindStringSubmatch(text[i+1:]); depth == 1 && match != nil {
				labels = append(labels, match[1])
			}
		}
	}
	return labels
}

// byLabels keeps the entries whose labels are those that the source has at a call.
func (c *compiler) byLabels(table *sil.Table, candidates []int, member sil.Member, call *sil.Instruction) []int {
	written, ok := argumentLabels(c.fn.source.Demangled), strings.HasSuffix(c.fn.source.Name, "TW") // a thunk passes its call on
	if at := call.Location; !ok && c.Source != nil && at.Line > 0 {
		source, err := c.Source(at.File)
		lines := strings.SplitN(string(source), "\n", at.Line)
		if text := lines[len(lines)-1]; err == nil && len(lines) == at.Line && at.Column > 0 && at.Column <= len(text) {
			text = text[at.Column-1:]
			written, ok = writtenLabels(text), member.Name == "init" || strings.HasPrefix(text, member.Name)
		}
	}
	if !ok {
		return candidates
	}
	labelsOf := func(i int) (labels []string) {
		if f := c.Module.Function(table.Entries[i].Function); f != nil {
			labels = argumentLabels(f.Demangled)
		}
		return slices.DeleteFunc(labels, func(label string) bool { return label == "_" })
	}
	written = slices.DeleteFunc(written, func(label string) bool { return label == "_" })
	candidates = prefer(candidates, func(i int) bool { return slices.Equal(labelsOf(i), written) })
	return prefer(candidates, func(i int) bool { // the call may leave out defaults and a trailing closure
		return !slices.ContainsFunc(written, func(label string) bool { return !slices.Contains(labelsOf(i), label) })
	})
}
