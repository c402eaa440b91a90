package object

import (
	"reflect"
	"regexp"
	"strings"
)

var importPath = regexp.MustCompile(`([\w.~%-]+/)+|·\d+`)

// TypeName spells t as source code would, without import paths.
func TypeName(t reflect.Type) string { return importPath.ReplaceAllString(t.String(), "") }

var module = strings.TrimSuffix(reflect.TypeFor[Strong]().PkgPath(), "internal/object")

// IsLibrary reports whether the package is a part of the runtime, and not a user of it.
func IsLibrary(pkgPath string) bool {
	pkg, ok := strings.CutPrefix(pkgPath, module)
	switch pkg {
	case "alloc", "cow", "heapobject", "inspect", "metadata", "once", "property", "weak":
		return ok
	}
	return ok && strings.HasPrefix(pkg, "internal/")
}
