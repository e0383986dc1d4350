// Command serve runs the demo site until Ctrl-C, as it is or with planted faults, so that
// fovea explore can be tried on it. It is not shipped.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/fovea-agent/fovea/cmd/fovea/internal/demo"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:0", "the address to serve on")
	faulty := flag.Bool("faulty", false, "plant the faults")
	list := flag.Bool("list", false, "print the faults, and serve nothing")
	flag.Parse()
	if *list {
		for i, f := range faults {
			fmt.Printf("%2d. %-15s %s\n", i+1, f.kind, f.description)
		}
		return
	}
	var planted []fault
	if *faulty {
		planted = faults
	}
	log.Fatal(serve(*listen, planted))
}

func serve(address string, planted []fault) error {
	site, err := demo.Start()
	if err != nil {
		return err
	}
	defer site.Close()
	handler, err := plant(site.URL, planted)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/\n", listener.Addr())
	return (&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}
