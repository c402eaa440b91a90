// Classinit follows the making of an instance, as Swift does it for
//
//	class Person { let name: String }
//	final class Teacher: Person { let desk: Desk }
//	let tom = Teacher(name: "Tom", desk: "oak")
//
// The allocating init finds the class's metadata and calls swift_allocObject,
// which takes memory from swift_slowAllocTyped and starts the header. Only then does the
// init that the programmer wrote run.
package main

import (
	"errors"
	"fmt"
	"log"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/metadata"
)

// A Desk is an object that a Teacher owns.
type Desk struct{ wood string }

func (d *Desk) Deinit() { fmt.Println("   deinit Desk of", d.wood) }

// A Person is the root class.
type Person struct{ name string }

func (p *Person) Deinit(heapobject.Ref[Person]) { fmt.Println("   deinit Person", p.name) }

// A Teacher is a subclass of Person.
type Teacher struct {
	Person
	desk heapobject.Ref[Desk]
}

func (t *Teacher) Deinit() { fmt.Println("   deinit Teacher", t.name) }

// initTeacher is Teacher.init. It is handed its object, and allocates none for itself.
func initTeacher(self heapobject.Ref[Teacher], name, wood string) error {
	t := self.Get()
	fmt.Println("   Teacher sets its own fields")
	t.desk = heapobject.New(Desk{wood})
	if name == "" {
		return errors.New("a teacher needs a name")
	}
	fmt.Println("   Person sets its fields, which ends phase one")
	t.name = name
	heapobject.Initialized(self)
	return nil
}

// allocatingInit is Teacher.__allocating_init, which Swift's compiler writes.
func allocatingInit(name, wood string) (heapobject.Ref[Teacher], error) {
	class := metadata.Of[Teacher]()
	fmt.Println("1. the allocating init finds the metadata")
	fmt.Printf("   %s inherits from %s, and holds a %s reference in %s\n",
		class.Name(), class.Superclass().Name(), class.Fields()[0].Kind, class.Fields()[0].Path)

	return heapobject.Init(func(self heapobject.Ref[Teacher]) error {
		fmt.Println("4. init runs on that object")
		fmt.Printf("   name is %q, and desk is nil: %v\n", self.Get().name, self.Get().desk.IsNil())
		return initTeacher(self, name, wood)
	})
}

// allocated is called from inside AllocObject, as soon as the header is started.
func allocated(e inspect.Event) {
	fmt.Println("2. AllocObject takes memory from the allocator")
	fmt.Println("  ", strings.Join(allocationStack(), " -> "))
	fmt.Println("3. and starts the header")
	fmt.Println("   counts:", e.Counts)
}

// allocationStack asks Go's memory profile which calls made a Teacher's memory.
func allocationStack() []string {
	steps := []string{"heapobject.Init", "object.AllocObject", "alloc.SlowAllocTyped"} // the frames to show
	step := regexp.MustCompile(`/(\w+\.\w+)(\[...\])?$`)
	runtime.GC() // publishes the profile
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*n)
	n, _ = runtime.MemProfile(records, true)
	for _, record := range records[:n] {
		var calls []string
		frames := runtime.CallersFrames(record.Stack())
		for f, more := frames.Next(); more; f, more = frames.Next() {
			if name := step.FindStringSubmatch(f.Function); name != nil && slices.Contains(steps, name[1]) {
				calls = slices.Insert(calls, 0, name[1])
			}
		}
		if slices.Contains(calls, "alloc.SlowAllocTyped") {
			return calls
		}
	}
	return nil
}

func main() {
	runtime.MemProfileRate = 1
	stop := inspect.WatchNew[Teacher](func(e inspect.Event) {
		if e.Kind == inspect.Alloc {
			allocated(e)
		}
	})
	tom, err := allocatingInit("Tom", "oak")
	if stop(); err != nil {
		log.Fatal(err)
	}
	fmt.Println("5. the caller has the only reference:", tom.IsUnique())
	fmt.Println("6. its release runs each deinit, then releases the fields")
	tom.Release()

	fmt.Println("\nA failure in phase one releases only the fields")
	nobody, err := heapobject.Init(func(self heapobject.Ref[Teacher]) error { return initTeacher(self, "", "pine") })
	defer nobody.Release()
	fmt.Println("   error:", err)
}
