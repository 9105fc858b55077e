# One CPU image for every role. Build it from the repository's root.
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/sourcemark
ENV PATH=/opt/sourcemark/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements.txt .
# PyPI's build of torch would bring gigabytes of CUDA.
RUN pip install --no-deps --index-url https://download.pytorch.org/whl/cpu \
        "$(grep -o '^torch==[0-9.]*' requirements.txt)" \
    && pip install --requirement requirements.txt
COPY . .
RUN pip install '.[s3]'

FROM python:3.11-slim-bookworm
# The font is for Chinese, Japanese and Korean names in feedback PDFs.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home sourcemark \
    && install --directory --owner sourcemark --mode 700 /data /models
COPY --from=build /opt/sourcemark /opt/sourcemark
COPY docker/entry.sh /usr/local/lib/entry.sh
ENV PATH=/opt/sourcemark/bin:$PATH SOURCEMARK_DATA_DIR=/data HF_HOME=/models PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["sh", "/usr/local/lib/entry.sh"]
CMD ["web", "--host", "0.0.0.0"]
