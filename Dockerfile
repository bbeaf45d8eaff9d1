FROM python:3.11-slim

RUN apt-get update && apt-get install --yes --no-install-recommends tesseract-ocr && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN pip install --no-cache-dir /source && rm -rf /source
RUN useradd --create-home ieweb && install --directory --owner ieweb --mode 700 /data /shared

USER ieweb
ENV IEWEB_HOME=/data IEWEB_FILES=/shared/files IEWEB_MODELS=/shared/encoders NUMBA_CACHE_DIR=/tmp/kernels
EXPOSE 8000
ENTRYPOINT ["ieweb"]
CMD ["serve", "--host", "0.0.0.0"]
