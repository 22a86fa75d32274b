package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"sync"
)

var errAltered = errors.New("encrypted data is damaged or was altered: restore the store from a backup")

// keyed is the codec of an encrypted store: AES-256-GCM for text and vectors, HMAC-SHA-256 for terms.
type keyed struct {
	aead cipher.AEAD
	macs *sync.Pool
}

// codecFor returns the codec of a data key. With none, it is the plain one.
func codecFor(key []byte) (codec, error) {
	if key == nil {
		return plain{}, nil
	}
	const size = 32
	keys, err := hkdf.Expand(sha256.New, key, "mesh store 1", 2*size)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(keys[:size])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return keyed{aead, &sync.Pool{New: func() any { return hmac.New(sha256.New, keys[size:]) }}}, err
}

// seal leaves what is empty so, since queries tell by a column's length whether it has text.
func (k keyed) seal(data []byte) []byte {
	if len(data) == 0 {
		return []byte{}
	}
	return k.aead.Seal(nil, nil, data, nil)
}

func (k keyed) open(sealed []byte) ([]byte, error) {
	data, err := k.aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, errAltered
	}
	return data, nil
}

// termBytes leaves a million terms one chance in thirty million that any two collide.
const termBytes = 8

func (k keyed) term(term string) string {
	mac := k.macs.Get().(hash.Hash)
	defer k.macs.Put(mac)
	mac.Reset()
	mac.Write([]byte(term))
	return hex.EncodeToString(mac.Sum(nil)[:termBytes])
}
