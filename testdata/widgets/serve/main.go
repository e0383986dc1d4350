// Serve shows the forms of package widgets on a loopback port, for trying fovea on them.
//
//	go run ./testdata/widgets/serve 8080
package main

import (
	"log"
	"net/http"
	"os"

	"github.com/fovea-agent/fovea/testdata/widgets"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: serve PORT")
	}
	site, err := widgets.NewSite()
	if err != nil {
		log.Fatal(err)
	}
	address := "127.0.0.1:" + os.Args[1]
	log.Printf("serving http://%s/LIBRARY for %v", address, widgets.Libraries)
	log.Fatal(http.ListenAndServe(address, site))
}
