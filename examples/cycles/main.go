// Cycles makes a strong cycle, finds it, and breaks it. With -dot or -mermaid it
// prints the graph of the objects instead.
package main

import (
	"flag"
	"fmt"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/weak"
)

type Person struct {
	Name      string
	Apartment heapobject.Ref[Apartment]
	Card      heapobject.Ref[Card]
}

type Apartment struct {
	Tenant heapobject.Ref[Person] // the mistake: this should be weak, as Owner is
	Owner  weak.Ref[Person]
}

// A Card never outlives its holder, so it needs no weak reference.
type Card struct{ Holder weak.Unowned[Person] }

func (p *Person) String() string { return p.Name }
func (p *Person) Deinit()        { fmt.Println("deinit", p.Name) }
func (*Apartment) Deinit()       { fmt.Println("deinit the apartment") }
func (*Card) Deinit()            { fmt.Println("deinit the card") }

var (
	dot     = flag.Bool("dot", false, "print the graph for Graphviz")
	mermaid = flag.Bool("mermaid", false, "print the graph for Mermaid")
)

// The owner is immortal, so that the program ends with nothing to release.
var owner = heapobject.NewImmortal(Person{Name: "Olga"})

func main() {
	flag.Parse()
	ann := heapobject.New(Person{Name: "Ann"})
	ann.Get().Card = heapobject.New(Card{Holder: weak.MakeUnowned(ann)})
	ann.Get().Apartment = heapobject.New(Apartment{Tenant: ann.Retain(), Owner: weak.Make(owner)})

	watcher := weak.Make(ann)
	defer watcher.Release()
	ann.Release()

	switch graph := inspect.GraphOf(watcher); {
	case *dot:
		fmt.Print(graph.DOT())
	case *mermaid:
		fmt.Print(graph.Mermaid())
	default:
		fmt.Println("Ann is released, but a cycle keeps her alive:")
		for _, cycle := range graph.Cycles() {
			fmt.Println(" ", cycle)
		}
		fmt.Println("clearing Apartment.Tenant")
		watcher.With(func(p *Person) { p.Apartment.Get().Tenant.Release() })
	}
}
