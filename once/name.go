package once

import (
	"fmt"
	"path"
	"reflect"
	"runtime"

	"github.com/swiftrt/swiftrt/internal/names"
)

// A name identifies an initialiser in messages.
type name struct {
	code   uintptr
	result reflect.Type // nil for a Token's
}

func (n name) String() string {
	s := "the initialiser"
	if n.result != nil {
		s += " of " + names.Type(n.result)
	}
	if f := runtime.FuncForPC(n.code); f != nil {
		file, line := f.FileLine(n.code)
		s += fmt.Sprintf(" (%s, %s:%d)", path.Base(f.Name()), file, line)
	}
	return s
}
