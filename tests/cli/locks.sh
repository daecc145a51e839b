#!/bin/sh
exit 77
