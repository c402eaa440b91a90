// Package names spells types for messages, and tells the library's own packages and
// files from its users'.
package names

import (
	"path"
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"unicode"
)

var importPath = regexp.MustCompile(`([\w.~%-]+/)+|·\d+`)

// Type spells t as source code would, without import paths.
func Type(t reflect.Type) string { return importPath.ReplaceAllString(t.String(), "") }

type marker struct{}

// The module's import path, and its folder as this binary's file names spell it.
var (
	module = strings.TrimSuffix(reflect.TypeFor[marker]().PkgPath(), "internal/names")
	folder = func() string {
		_, file, _, _ := runtime.Caller(0)
		return strings.TrimSuffix(file, "internal/names/names.go")
	}()
)

// IsLibraryPackage reports whether the package is a part of the runtime.
func IsLibraryPackage(pkgPath string) bool { return within(module, pkgPath) }

// IsLibraryFile reports whether a stack frame in the file belongs to the runtime.
// A frame's function cannot tell, since an inlined closure is named after its caller.
func IsLibraryFile(file string) bool {
	return within(folder, path.Dir(file)) && !strings.HasSuffix(file, "_test.go")
}

func within(root, dir string) bool {
	pkg, ok := strings.CutPrefix(dir, root)
	switch pkg {
	case "alloc", "cow", "exclusivity", "heapobject", "inspect", "metadata", "once", "property", "refcount", "weak":
		return ok
	}
	return ok && strings.HasPrefix(pkg, "internal/")
}

// Printable returns a user's text as it is, or quoted if it has a line break or any
// other character that a terminal would not simply show.
func Printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}
