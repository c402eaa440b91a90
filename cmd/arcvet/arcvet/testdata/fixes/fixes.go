package fixes // want package:"1 methods"

import (
	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
)

func leak() error {
	r := New() // want `not released`
	if err := Try(); err != nil {
		return err
	}
	return r.Close()
}

// A deferred Release would be wrong here, so none is offered.
func handedOn() error {
	r := New() // want `not released`
	if err := Try(); err != nil {
		return err
	}
	Take(r)
	return nil
}

func overwrite() Ref {
	r := New()
	defer r.Release()
	r = New() // want `overwritten`
	return r  // want `handed on`
}

func borrowed(r Ref) {
	Take(r) // want `borrowed`
}
