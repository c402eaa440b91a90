package vm

import (
	"fmt"
	"slices"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/sil"
	"github.com/swiftrt/swiftrt/weak"
)

// An Object is the payload of every heap object that a program makes: an instance
// of a class, a box, a closure's context, an error, or a collection's storage.
type Object struct {
	// Fields are the stored properties, the captures or the elements.
	Fields []Value `arc:"-"`
	// Type is the class of an instance, the type in an error, or that of a collection.
	Type *Type `arc:"-"`
	// Data is the body of a closure, or whatever the library keeps beside a collection.
	Data any `arc:"-"`

	self   heapobject.Ref[Object] `arc:"-"` // owns no count
	class  *class                 `arc:"-"`
	origin *origin                // nil unless the machine is observed
}

// A class is the runtime's class for one kind of Object.
type class struct {
	name     string
	metadata *metadata.Class
	fields   []string // their names, which a collection repeats

	made   *int      // numbers the instances of all classes with this name
	deinit *Function // nil if the fields are only to be released

	// The storage of a collection of numbers needs no counting, and its memory serves
	// the next copy. That makes the copy_on_write benchmark three times as fast.
	plain bool
	spare []Value
}

type origin struct {
	number   int
	location sil.Location
}

// Name returns a name such as "Teacher#1". The machine must be observed.
func (o *Object) Name() string { return fmt.Sprintf("%s#%d", o.class.name, o.origin.number) }

// String returns the object's name and the line that made it.
func (o *Object) String() string {
	if o.origin == nil {
		return o.class.name
	}
	return fmt.Sprintf("%s, made at %v", o.Name(), o.origin.location)
}

// Ref returns the runtime's handle, borrowed.
//
//arc:borrowed
func (o *Object) Ref() heapobject.Ref[Object] { return o.self }

// IsUnique reports whether the object has one strong reference. It is swift_isUniquelyReferenced.
func (o *Object) IsUnique() bool { return o.self.IsUnique() }

// defineClass makes a class. Only a root has a Deinit, as SIL's deinit calls the superclass's itself.
func (m *Machine) defineClass(name string, fields []string, super *class) *class {
	d := heapobject.Definition[Object]{Name: name, Fields: m.namedFields}
	if super != nil {
		d.Superclass = super.metadata
	} else {
		d.Deinit = m.deinit
	}
	if m.made[name] == nil {
		m.made[name] = new(int)
	}
	return &class{made: m.made[name], name: name, metadata: heapobject.Define(d), fields: fields}
}

// namedClass returns the class of the boxes, closures or collections with a name.
func (m *Machine) namedClass(name string, fields ...string) *class {
	key := fmt.Sprint(name, fields)
	if m.classes[key] == nil {
		m.classes[key] = m.defineClass(name, fields, nil)
	}
	return m.classes[key]
}

// allocate returns a new object, owned. Its entry point is swift_allocObject or one that calls it.
func (m *Machine) allocate(entry string, c *class, t *Type, fields []Value) *Object {
	self := heapobject.AllocObject[Object](c.metadata) //arc:ignore the program owns this count
	o := self.Get()
	o.self, o.class, o.Type, o.Fields = self, c, t, fields //arc:ignore o.self owns no count
	if m.Observe != nil || m.Made != nil {
		*c.made++
		o.origin = &origin{*c.made, m.Location()}
	}
	if m.Made != nil {
		m.Made(o)
	}
	m.report(entry, o)
	return o
}

// NewStorage consumes elements, and returns the owned storage of a collection of type t.
func (m *Machine) NewStorage(t *Type, elements []Value) *Object {
	if t.class == nil {
		fields := []string{"element"}
		if t.Library == "Dictionary" {
			fields = []string{"key", "value"}
		}
		t.class = m.defineClass(t.String(), fields, nil)
		t.class.plain = t.Library == "Array" && m.Conforms(t.Arguments[0], "Numeric") && t.Arguments[0].Library != ""
	}
	if m.Observe != nil && m.makingArguments() {
		return m.allocate("swift_allocObject", m.namedClass(argumentsClass, "element"), t, elements)
	}
	return m.allocate("swift_allocObject", t.class, t, elements)
}

// CopyStorage is NewStorage for borrowed elements.
func (m *Machine) CopyStorage(t *Type, elements []Value) *Object {
	storage := m.NewStorage(t, nil)
	if c := storage.class; c.plain && cap(c.spare) <= 2*len(elements) {
		numbers := slices.Grow(c.spare[:0], len(elements))[:len(elements)]
		for i := range numbers {
			numbers[i].N = elements[i].N // with no pointer written, the collector has nothing to do
		}
		storage.Fields, c.spare = numbers, nil
		return storage
	}
	storage.Fields = make([]Value, len(elements))
	for i, element := range elements {
		storage.Fields[i] = m.Retain(element)
	}
	return storage
}

// deinit is the Deinit of every class. A failure does not unwind through the
// runtime, which would go on to run other deinits: release raises it again.
func (m *Machine) deinit(self heapobject.Ref[Object]) error {
	o := self.Get()
	m.guard(func() {
		m.Descend()
		switch c := o.class; {
		case c.deinit != nil:
			m.report("deinit", o)
			f := c.deinit.newFrame()
			f.registers[0] = Value{P: o}
			m.run(f)
		case c.plain:
			c.spare = o.Fields
		default:
			for _, field := range o.Fields {
				m.Release(field)
			}
		}
		o.Fields = nil
		m.Ascend()
	})
	return nil
}

func (m *Machine) retain(o *Object) {
	heapobject.RetainN(o.self, 1)
	m.report("swift_retain", o)
}

func (m *Machine) release(o *Object) {
	if m.Observe != nil {
		m.releaseObserved(o)
	} else {
		heapobject.ReleaseN(o.self, 1)
	}
	if m.failure != nil {
		panic(m.failure)
	}
}

// A weakReference is the content of a weak variable that is not nil.
type weakReference struct {
	ref    weak.Ref[Object]
	object *Object // for events
}

// An unownedReference is a bit copy, which is counted as a strong one is.
type unownedReference struct {
	ref    weak.Unowned[Object]
	object *Object // for events
}

// unmanaged is an Object behind a reference that is not counted.
type unmanaged Object

// Retain counts every reference in v once more, and returns the copy that owns
// those counts. It is the value witness initializeWithCopy.
func (m *Machine) Retain(v Value) Value {
	if v.P != nil {
		m.retainIn(&v)
	}
	return v
}

// retainIn reports whether it changed *v, as it must for a weak reference, which is no bit copy.
func (m *Machine) retainIn(v *Value) (changed bool) {
	switch p := v.P.(type) {
	case *Object:
		m.retain(p)
	case *cells:
		v.P = p.freeze()
		m.retainIn(v)
		return true
	case *record:
		m.Descend()
		for i, field := range p.fields {
			if field.P == nil || !m.retainIn(&field) {
				continue
			}
			if !changed {
				changed, v.P = true, &record{slices.Clone(p.fields), p.deinit}
			}
			v.record().fields[i] = field
		}
		m.Ascend()
	case *unownedReference:
		p.ref.RetainN(1)
		m.report("swift_unownedRetain", p.object)
	case *weakReference:
		v.P = &weakReference{p.ref.Retain(), p.object}
		m.report("swift_weakCopyInit", p.object)
		return true
	}
	return changed
}

// Release gives up the counts that v owns. It is the value witness destroy.
func (m *Machine) Release(v Value) {
	switch p := v.P.(type) {
	case nil:
	case *Object:
		m.release(p)
	case *record:
		m.releaseRecord(p)
	case *cells:
		m.releaseRecord((*record)(p))
	case *unownedReference:
		p.ref.ReleaseN(1)
		m.report("swift_unownedRelease", p.object)
	case *weakReference:
		p.ref.Release()
		m.report("swift_weakDestroy", p.object)
	}
}

func (m *Machine) releaseRecord(r *record) {
	if r.deinit == nil {
		m.Descend() // existentials nest without limit
		for _, field := range r.fields {
			m.Release(field)
		}
		m.Ascend()
		return
	}
	self := (*cells)(r).freeze()
	self.deinit = nil // the deinit consumes self, and must not run again
	f := r.deinit.newFrame()
	f.pass(0, Value{P: self})
	m.run(f)
}

// Assign consumes v and stores it at an address, then releases the old value.
func (m *Machine) Assign(address *Value, v Value) {
	old := Load(address)
	Store(address, v)
	m.Release(old)
}

// storeWeak points the weak variable at an address to v, a borrowed optional.
func (m *Machine) storeWeak(address *Value, v Value, initialize bool) {
	old, _ := address.P.(*weakReference)
	entry := "swift_weakAssign"
	if initialize {
		old, entry = nil, "swift_weakInit"
	}
	*address = None
	o, _ := v.P.(*Object)
	if o != nil {
		address.P = &weakReference{weak.Make(o.self), o}
	}
	if old != nil {
		old.ref.Release()
	}
	if o == nil && old != nil {
		m.reportResult(entry, old.object, "now nil")
	} else {
		m.report(entry, o)
	}
}

// loadWeak returns an owned optional. It is swift_weakLoadStrong.
func (m *Machine) loadWeak(v Value) Value {
	w, ok := v.P.(*weakReference)
	if !ok {
		m.report("swift_weakLoadStrong", nil)
		return None
	}
	strong, ok := w.ref.Load() //arc:ignore the program owns this count
	if !ok {
		m.reportResult("swift_weakLoadStrong", w.object, "gives nil")
		return None
	}
	m.report("swift_weakLoadStrong", w.object)
	return Value{P: strong.Get()}
}

// toUnowned changes the type of a reference, and none of its counts.
func toUnowned(v Value) Value {
	o, ok := v.P.(*Object)
	if !ok {
		return v
	}
	u := &unownedReference{weak.MakeUnowned(o.self), o}
	u.ref.ReleaseN(1)
	return Value{P: u}
}

// toStrong returns an owned reference to the object of an unowned or unmanaged one.
func (m *Machine) toStrong(v Value) Value {
	switch p := v.P.(type) {
	case *unownedReference:
		strong := p.ref.Load() //arc:ignore the program owns this count
		m.report("swift_unownedRetainStrong", p.object)
		return Value{P: strong.Get()}
	case *unmanaged:
		return m.Retain(Value{P: (*Object)(p)})
	}
	return v
}

// deallocate frees an object whose fields are already destroyed, and runs no deinit.
func (m *Machine) deallocate(entry string, o *Object) {
	self := o.self
	heapobject.DeallocClassInstance(&self) //arc:ignore the program owned this count
	m.report(entry, o)
}

// Unmanaged returns a reference to the object of v that is not counted.
func Unmanaged(v Value) Value {
	if o, ok := v.P.(*Object); ok {
		return Value{P: (*unmanaged)(o)}
	}
	return v
}

// Managed undoes Unmanaged, and changes no count.
func Managed(v Value) Value {
	if o, ok := v.P.(*unmanaged); ok {
		return Value{P: (*Object)(o)}
	}
	return v
}

// IsUnique returns whether the reference at an address is the only strong one, as a
// Bool. It is swift_isUniquelyReferenced.
func (m *Machine) IsUnique(address Value) Value {
	o, ok := address.Address().P.(*Object)
	if ok {
		m.report("swift_isUniquelyReferenced", o)
	}
	return Bool(ok && o.IsUnique())
}

// Strong returns an owned copy of a stored property, which may be weak or unowned.
func (m *Machine) Strong(v Value) Value {
	switch v.P.(type) {
	case *weakReference:
		return m.loadWeak(v)
	case *unownedReference, *unmanaged:
		return m.toStrong(v)
	}
	return m.Retain(v)
}
