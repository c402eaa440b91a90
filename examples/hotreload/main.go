// Hotreload is an HTTP server whose index is replaced while it is under load. Each
// handler pins the current index, and an old one closes and deletes its file as soon
// as its last handler leaves. The index has a background goroutine, a timer and a
// mutex, written as in any other Go program.
//
//	service ──> current index <── handlers
//	            older indexes <── handlers that began before a reload
//
// Each arrow is a count. The program serves on the loopback address, to clients of
// its own, and then exits.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"

	"golang.org/x/sync/errgroup"
)

const (
	clients     = 8
	lookupsEach = 50
	reloadEvery = 10 // lookups of one client
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	dir, err := os.MkdirTemp("", "hotreload")
	if err != nil {
		return err
	}
	s := &service{dir: dir}
	// Remove fails if an index has left its file behind.
	if err := errors.Join(serveClients(s), s.close(), os.Remove(dir)); err != nil {
		return err
	}
	m := &s.metrics
	_, err = fmt.Fprintf(out, "%d lookups, each from the version that it pinned\n%d indexes opened, %d closed, and no file left\n",
		m.lookups.Load(), m.opened.Load(), m.closed.Load())
	return err
}

// serveClients returns when the clients have finished, and so have their handlers.
func serveClients(s *service) error {
	if err := s.reload(); err != nil {
		return err
	}
	server := httptest.NewServer(s.routes())
	defer server.Close()
	var group errgroup.Group
	for range clients {
		group.Go(func() error { return runClient(server) })
	}
	return group.Wait()
}

func runClient(server *httptest.Server) error {
	for id := range lookupsEach {
		if id%reloadEvery == 0 {
			if _, _, err := read(server.Client().Post(server.URL+"/reload", "", nil)); err != nil {
				return err
			}
		}
		text, header, err := read(server.Client().Get(server.URL + "/records/" + strconv.Itoa(id)))
		if err != nil {
			return err
		}
		if version, _ := strconv.Atoi(header.Get("Index-Version")); text != record(version, id) {
			return fmt.Errorf("record %d of version %d reads %q", id, version, text)
		}
	}
	return nil
}

// read returns the body and the header of a successful response.
func read(response *http.Response, err error) (string, http.Header, error) {
	if err != nil {
		return "", nil, err
	}
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return string(body), response.Header, errors.Join(err, response.Body.Close())
}
