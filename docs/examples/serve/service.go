package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"log"
	"net/http"
	"runtime"
)

const (
	maxBodyBytes = 8 << 20
	maxSide      = 8192 // A small file can hold a huge picture.
	maxAdmitted  = 128
)

// A service bounds its memory twice: by the bodies that it holds, and by the pictures that it decodes.
type service struct {
	classifier        *classifier
	admitted, working chan struct{}
}

func newService(c *classifier) *service {
	return &service{c, make(chan struct{}, maxAdmitted), make(chan struct{}, runtime.GOMAXPROCS(0))}
}

func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /classify", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTime) // It also ends when the client leaves.
		defer cancel()
		a, status, err := s.answer(ctx, http.MaxBytesReader(w, r.Body, maxBodyBytes))
		if err != nil {
			http.Error(w, err.Error(), status)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(a); err != nil {
			log.Print(err)
		}
	})
	return mux
}

var errBusy = errors.New("the server is busy; try again")

func (s *service) answer(ctx context.Context, body io.Reader) (a answer, status int, err error) {
	select {
	case s.admitted <- struct{}{}:
		defer func() { <-s.admitted }()
	default:
		return a, http.StatusServiceUnavailable, errBusy
	}
	file, err := io.ReadAll(body)
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return a, http.StatusRequestEntityTooLarge, fmt.Errorf("the body has over %d bytes", maxBodyBytes)
	} else if err != nil {
		return a, http.StatusBadRequest, err
	}

	select {
	case s.working <- struct{}{}:
		defer func() { <-s.working }()
	case <-ctx.Done():
		return a, http.StatusServiceUnavailable, errBusy
	}
	picture, status, err := decode(file)
	if err != nil {
		return a, status, err
	}
	switch a, err = s.classifier.classify(ctx, picture); {
	case err == nil:
		return a, http.StatusOK, nil
	case ctx.Err() != nil:
		return a, http.StatusServiceUnavailable, errBusy
	}
	log.Print(err) // The model's internals are not the client's business.
	return a, http.StatusInternalServerError, errors.New("the model failed")
}

func decode(file []byte) (picture image.Image, status int, err error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, http.StatusUnsupportedMediaType, errors.New("the body is neither a PNG nor a JPEG")
	case max(header.Width, header.Height) > maxSide:
		return nil, http.StatusRequestEntityTooLarge, fmt.Errorf("a side of the picture has over %d pixels", maxSide)
	}
	if picture, _, err = image.Decode(bytes.NewReader(file)); err != nil {
		return nil, http.StatusBadRequest, fmt.Errorf("the picture is damaged: %w", err)
	}
	return picture, http.StatusOK, nil
}
